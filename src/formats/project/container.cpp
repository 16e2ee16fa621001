#include "moulage/formats/project/container.h"

#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "moulage/core/error.h"
#include "moulage/core/files.h"
#include "moulage/core/version.h"

namespace moulage::project {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie");

/// The last byte stops a text viewer, and tells the file from text that starts with our name.
constexpr std::string_view magic = "MOULAGE\x1a";
constexpr size_t header_size = 24;
constexpr size_t piece_header_size = 8;
/// Small enough to stay in the cache from one stage to the next.
constexpr size_t max_piece_size = size_t{1} << 18;
constexpr size_t pieces_a_batch = 128;
constexpr int compression_level = 1;

template <class T>
void append(std::string& bytes, T number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <class T>
T number_at(std::string_view bytes, size_t offset) {
  T number;
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

/// Starting from a piece's number shows up pieces that have changed places.
uint32_t checksum(uint32_t start, std::string_view bytes) {
  return libdeflate_crc32(start, bytes.data(), bytes.size());
}

template <class Byte>
std::vector<Rows<Byte>> pieces_of(std::span<const Rows<Byte>> arrays) {
  std::vector<Rows<Byte>> pieces;
  for (const auto& [bytes, stride] : arrays) {
    const size_t size = max_piece_size / stride * stride;
    for (size_t first = 0; first < bytes.size(); first += size) {
      pieces.push_back({bytes.subspan(first, std::min(size, bytes.size() - first)), stride});
    }
  }
  return pieces;
}

/// Byte 0 of every row, then byte 1, and so on, each less the one in the row before. The high bytes
/// of neighbouring numbers then make runs of zeros.
void to_planes(const unsigned char* rows, size_t count, size_t stride, unsigned char* planes) {
  for (size_t k = 0; k < stride; ++k) {
    unsigned char* plane = planes + k * count;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; ++i) plane[i] = rows[i * stride + k];
    for (size_t i = count - 1; i > 0; --i) plane[i] -= plane[i - 1];
  }
}

void from_planes(const unsigned char* planes, size_t count, size_t stride, unsigned char* rows) {
  for (size_t k = 0; k < stride; ++k) {
    unsigned char sum = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; ++i) rows[i * stride + k] = sum += planes[k * count + i];
  }
}

/// What a thread keeps from one piece to the next.
struct Codec {
  template <class T, size_t (*Free)(T*)>
  using Owner = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

  Owner<ZSTD_CCtx, ZSTD_freeCCtx> packer{ZSTD_createCCtx()};
  Owner<ZSTD_DCtx, ZSTD_freeDCtx> unpacker{ZSTD_createDCtx()};
  std::vector<unsigned char> planes = std::vector<unsigned char>(max_piece_size);
  std::string packed = std::string(ZSTD_compressBound(max_piece_size), 0);

  static Codec& of_this_thread() {
    thread_local Codec codec;
    if (!codec.packer || !codec.unpacker) throw std::bad_alloc();
    return codec;
  }
};

void pack(const Rows<const unsigned char>& piece, uint32_t number, std::string& stored) {
  Codec& codec = Codec::of_this_thread();
  const size_t size = piece.bytes.size();
  const unsigned char* source = piece.bytes.data();
  if (piece.stride > 1) {
    to_planes(source, size / piece.stride, piece.stride, codec.planes.data());
    source = codec.planes.data();
  }
  const size_t packed = ZSTD_compressCCtx(codec.packer.get(), codec.packed.data(),
                                          codec.packed.size(), source, size, compression_level);
  if (ZSTD_isError(packed)) fail("cannot compress it: {}", ZSTD_getErrorName(packed));

  stored.assign(piece_header_size, 0);
  stored.append(codec.packed, 0, packed);
  if (packed < size / max_expansion) {
    const auto padding = static_cast<uint32_t>(size / max_expansion - packed);
    append<uint32_t>(stored, ZSTD_MAGIC_SKIPPABLE_START);
    append(stored, padding);
    stored.append(padding, 0);
  }
  const std::string_view body = std::string_view(stored).substr(piece_header_size);
  const uint32_t header[] = {static_cast<uint32_t>(body.size()), checksum(number, body)};
  std::memcpy(stored.data(), header, piece_header_size);
}

/// Whether the piece was sound.
bool unpack(std::string_view stored, uint32_t number, const Rows<unsigned char>& piece) {
  const std::string_view body = stored.substr(piece_header_size);
  if (checksum(number, body) != number_at<uint32_t>(stored, 4)) return false;
  Codec& codec = Codec::of_this_thread();
  const size_t size = piece.bytes.size();
  unsigned char* target = piece.stride > 1 ? codec.planes.data() : piece.bytes.data();
  if (ZSTD_decompressDCtx(codec.unpacker.get(), target, size, body.data(), body.size()) != size) {
    return false;
  }
  if (piece.stride > 1) from_planes(target, size / piece.stride, piece.stride, piece.bytes.data());
  return true;
}

[[noreturn]] void fail_as_truncated() { fail("it is truncated: it ends before its contents do"); }

}  // namespace

void write_container(const std::filesystem::path& path, std::string_view manifest,
                     std::span<const Rows<const unsigned char>> arrays, const Context& context) {
  std::vector<Rows<const unsigned char>> all{
      {{reinterpret_cast<const unsigned char*>(manifest.data()), manifest.size()}}};
  all.insert(all.end(), arrays.begin(), arrays.end());
  const auto pieces = pieces_of<const unsigned char>(all);

  OutputFile file(path);
  std::string header(magic);
  append(header, format_version);
  append<uint64_t>(header, manifest.size());
  append(header, checksum(0, header));
  file.write(header);
  std::vector<std::string> stored(pieces_a_batch);
  for (size_t first = 0; first < pieces.size(); first += pieces_a_batch) {
    context.progress("Saving", static_cast<double>(first) / pieces.size());
    const size_t count = std::min(pieces_a_batch, pieces.size() - first);
    context.parallel_each(count, 1,
                          [&](size_t i) { pack(pieces[first + i], first + i, stored[i]); });
    for (size_t i = 0; i < count; ++i) file.write(stored[i]);
  }
  context.check_cancelled();
  file.commit(OutputFile::Durable::Yes);
}

ContainerReader::ContainerReader(const formats::MappedFile& file, const Context& context)
    : file_(file), rest_(file.bytes()), allowance_(max_expansion * rest_.size()) {
  if (!magic.starts_with(rest_.substr(0, magic.size()))) fail("it is not a Moulage project");
  if (rest_.size() < header_size) fail_as_truncated();
  if (checksum(0, rest_.substr(0, header_size - 4)) != number_at<uint32_t>(rest_, 20)) {
    fail("it is damaged: its header fails its checksum");
  }
  if (const auto found = number_at<uint32_t>(rest_, 8); found > format_version) {
    fail(
        "it is a project of format version {}, and Moulage {} opens up to version {}; "
        "use a newer Moulage",
        found, version(), format_version);
  }
  const auto size = number_at<uint64_t>(rest_, 12);
  rest_.remove_prefix(header_size);
  claim(size);
  manifest_.resize(size);
  const Rows<unsigned char> rows{{reinterpret_cast<unsigned char*>(manifest_.data()), size}};
  read({&rows, 1}, context.part("", 0, 0));
}

void ContainerReader::claim(size_t bytes) {
  if (bytes > allowance_) fail("it is truncated or damaged: it counts more than it can hold");
  allowance_ -= bytes;
}

void ContainerReader::read_arrays(std::span<const Rows<unsigned char>> arrays,
                                  const Context& context) {
  read(arrays, context);
  if (!rest_.empty()) fail("it is damaged: {} bytes follow its contents", rest_.size());
}

void ContainerReader::read(std::span<const Rows<unsigned char>> arrays, const Context& context) {
  const std::vector<Rows<unsigned char>> pieces = pieces_of(arrays);
  for (size_t first = 0; first < pieces.size(); first += pieces_a_batch) {
    context.progress("Opening", static_cast<double>(first) / pieces.size());
    const std::string_view before = rest_;
    std::vector<std::string_view> stored(std::min(pieces_a_batch, pieces.size() - first));
    for (std::string_view& each : stored) {
      if (rest_.size() < piece_header_size) fail_as_truncated();
      const size_t size = piece_header_size + number_at<uint32_t>(rest_, 0);
      if (rest_.size() < size) fail("it is truncated or damaged: it ends inside a piece");
      each = rest_.substr(0, size);
      rest_.remove_prefix(size);
    }
    std::vector<uint8_t> sound(stored.size());
    context.parallel_each(stored.size(), 1, [&](size_t i) {
      sound[i] = unpack(stored[i], pieces_read_ + i, pieces[first + i]);
    });
    if (const auto bad = std::ranges::find(sound, 0); bad != sound.end()) {
      fail("it is damaged: the piece at byte {} fails its checksum",
           stored[bad - sound.begin()].data() - file_.bytes().data());
    }
    pieces_read_ += stored.size();
    file_.release(before.substr(0, before.size() - rest_.size()));
  }
}

}  // namespace moulage::project
