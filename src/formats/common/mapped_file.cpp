#include "moulage/formats/common/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "moulage/core/error.h"
#include "moulage/core/file_watch.h"

namespace moulage::formats {

MappedFile::MappedFile(const std::filesystem::path& path) {
  FileWatch::tell(path, FileWatch::Access::Read);
  std::error_code error;
  (void)std::filesystem::file_size(path, error);  // It fails for all but plain files.
  if (error) fail("cannot read it: {}", error.message());
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("cannot read it: {}", std::strerror(errno));
  // A lease makes a program that would overwrite the file wait until the mapping is gone, since
  // reading past a new end is fatal. Its notice becomes a signal that is ignored by default.
  if (fcntl(descriptor, F_SETSIG, SIGURG) == 0) fcntl(descriptor, F_SETLEASE, F_RDLCK);
  size_ = lseek(descriptor, 0, SEEK_END);
  void* mapping = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int reason = errno;
  close(descriptor);
  if (size_ == 0) fail("the file is empty");
  if (mapping == MAP_FAILED) fail("cannot read it: {}", std::strerror(reason));
  data_ = static_cast<char*>(mapping);
}

MappedFile::~MappedFile() { munmap(data_, size_); }

void MappedFile::release(std::string_view piece) const {
  const size_t into_page = (piece.data() - data_) % static_cast<size_t>(getpagesize());
  madvise(data_ + (piece.data() - data_) - into_page, piece.size() + into_page, MADV_DONTNEED);
}

}  // namespace moulage::formats
