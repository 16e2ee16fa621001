#include "moulage/core/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "moulage/core/error.h"
#include "moulage/core/file_watch.h"
#include "moulage/core/function_ref.h"
#include "moulage/core/names.h"

namespace moulage {

namespace fs = std::filesystem;

namespace {

constexpr const char* open_files = "/proc/self/fd";

/// Tries hidden names until `create` finds one that is free. Empty if it fails for another reason.
fs::path claim_name(const fs::path& folder, FunctionRef<int(const char*)> create) {
  static std::atomic<unsigned> drafts;
  while (true) {
    fs::path name = folder / text(".moulage-{}-{}.part", getpid(), drafts++);
    if (create(name.c_str()) >= 0) return name;
    if (errno != EEXIST) return {};
  }
}

}  // namespace

Bytes read_file(const fs::path& path) {
  FileWatch::tell(path, FileWatch::Access::Read);
  const auto close = [](FILE* file) { std::fclose(file); };
  const std::unique_ptr<FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) {
    fail("{}: cannot read it: {}", path.string(), std::strerror(errno));
  }
  if (!S_ISREG(status.st_mode)) {
    fail("{}: cannot read it: it is {}", path.string(),
         S_ISDIR(status.st_mode) ? "a folder" : "not a plain file");
  }
  std::vector<unsigned char> bytes(status.st_size);
  if (!bytes.empty() && std::fread(bytes.data(), bytes.size(), 1, file.get()) != 1) {
    fail("{}: cannot read it: {}", path.string(),
         std::ferror(file.get()) ? std::strerror(errno) : "it shrank meanwhile");
  }
  return bytes;
}

std::string lowercase_extension(const fs::path& path) {
  return lowercase(path.extension().string());
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  // Writing through a symbolic link replaces its target, and not the link.
  destination_ = fs::weakly_canonical(fs::absolute(path_), error);
  if (!error) fs::create_directories(destination_.parent_path(), error);
  if (error) fail("{}: cannot write it: {}", path_.string(), error.message());

  struct stat old{};
  const bool replaces = stat(destination_.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) {
    fail("{}: cannot write it: it is {}", path_.string(),
         S_ISDIR(old.st_mode) ? "a folder" : "not a plain file");
  }
  // A file with no name vanishes with its writer, even one that is killed. Naming it later takes
  // /proc, and some file systems have no such files.
  if (access(open_files, X_OK) == 0) {
    descriptor_ = open(destination_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) {
    draft_ = claim_name(destination_.parent_path(), [&](const char* name) {
      return descriptor_ = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    });
  }
  if (descriptor_ < 0) fail_to_write();
  if (replaces) fchmod(descriptor_, old.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      fail_to_write();
    }
  }
}

void OutputFile::commit(Durable durable) {
  if (durable == Durable::Yes && fsync(descriptor_) != 0) fail_to_write();
  if (draft_.empty()) {
    const std::string nameless = text("{}/{}", open_files, descriptor_);
    draft_ = claim_name(destination_.parent_path(), [&](const char* name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
    });
    if (draft_.empty()) fail_to_write();
  }
  if (close(std::exchange(descriptor_, -1)) != 0) fail_to_write();
  if (std::rename(draft_.c_str(), destination_.c_str()) != 0) fail_to_write();
  draft_.clear();
  FileWatch::tell(path_, FileWatch::Access::Written);
  if (durable == Durable::No) return;
  descriptor_ = open(destination_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (descriptor_ < 0 || (fsync(descriptor_) != 0 && errno != EINVAL)) fail_to_write();
}

void OutputFile::fail_to_write() const {
  fail("{}: cannot write it: {}", path_.string(), std::strerror(errno));
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace moulage
