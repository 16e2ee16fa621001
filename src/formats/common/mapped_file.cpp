#include "moulage/formats/common/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "moulage/core/error.h"

namespace moulage::formats {

MappedFile::MappedFile(const std::filesystem::path& path) {
  std::error_code error;
  size_ = std::filesystem::file_size(path, error);  // It fails for all but plain files.
  if (error) fail("cannot read it: {}", error.message());
  if (size_ == 0) fail("the file is empty");
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* mapping =
      descriptor < 0 ? MAP_FAILED : mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int reason = errno;
  if (descriptor >= 0) close(descriptor);
  if (mapping == MAP_FAILED) fail("cannot read it: {}", std::strerror(reason));
  data_ = static_cast<char*>(mapping);
}

MappedFile::~MappedFile() { munmap(data_, size_); }

void MappedFile::release(std::string_view piece) const {
  const size_t into_page = (piece.data() - data_) % static_cast<size_t>(getpagesize());
  madvise(data_ + (piece.data() - data_) - into_page, piece.size() + into_page, MADV_DONTNEED);
}

}  // namespace moulage::formats
