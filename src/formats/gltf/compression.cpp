#include "moulage/formats/gltf/compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "moulage/core/error.h"

namespace moulage::gltf {
namespace {

Component component_of(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8: return Component::I8;
    case draco::DT_UINT8: return Component::U8;
    case draco::DT_INT16: return Component::I16;
    case draco::DT_UINT16: return Component::U16;
    case draco::DT_INT32:
    case draco::DT_UINT32: return Component::U32;
    case draco::DT_FLOAT32: return Component::Float;
    default: fail("its Draco data holds a type of number that glTF does not have");
  }
}

/// The library only asserts on strides and counts, so each is checked first.
void undo_filter(const MeshoptStream& stream, unsigned char* bytes) {
  const auto& [packed, count, stride, mode, filter] = stream;
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes, count, stride);
  } else if (filter == "COLOR" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterColor(bytes, count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes, count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes, count, stride);
  } else if (filter != "NONE") {
    fail("meshopt has no filter \"{}\" for a byteStride of {}", filter, stride);
  }
}

}  // namespace

Chunk decode_meshopt(const MeshoptStream& stream, size_t length) {
  const auto& [packed, count, stride, mode, filter] = stream;
  if (stride > 256 || count * stride > length) {
    fail("{} meshopt elements of {} bytes do not fit its {} bytes", count, stride, length);
  }
  const bool index_stride = stride == 2 || stride == 4;
  int (*decode)(void*, size_t, size_t, const unsigned char*, size_t) = nullptr;
  if (mode == "ATTRIBUTES" && stride > 0 && stride % 4 == 0) decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && index_stride && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && index_stride) decode = meshopt_decodeIndexSequence;
  if (!decode) fail("meshopt has no mode \"{}\" for {} elements of {} bytes", mode, count, stride);

  std::vector<unsigned char> bytes(length);
  if (decode(bytes.data(), count, stride, packed.data(), packed.size()) != 0) {
    fail("its meshopt data is damaged");
  }
  undo_filter(stream, bytes.data());
  return bytes;
}

DracoMesh decode_draco(const Chunk& bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  draco::Mesh mesh;
  const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
  if (!status.ok()) fail("its Draco data is damaged: {}", status.error_msg_string());

  std::vector<uint32_t> corners;
  corners.reserve(size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex point : mesh.face(face)) corners.push_back(point.value());
  }
  DracoMesh result{.indices = {{Component::U32}, 1, corners.size(), sizeof(uint32_t)}};
  result.indices.bytes = std::move(corners);

  for (int index = 0; index < mesh.num_attributes(); ++index) {
    const draco::PointAttribute& attribute = *mesh.attribute(index);
    Elements elements{{component_of(attribute.data_type())},
                      attribute.num_components(),
                      mesh.num_points(),
                      static_cast<size_t>(attribute.byte_stride())};
    std::vector<unsigned char> values(elements.count * elements.stride);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      if (attribute.mapped_index(point).value() >= attribute.size()) {
        fail("its Draco data is damaged: a point has no value");
      }
      attribute.GetMappedValue(point, &values[point.value() * elements.stride]);
    }
    elements.bytes = std::move(values);
    result.attributes[attribute.unique_id()] = std::move(elements);
  }
  return result;
}

}  // namespace moulage::gltf
