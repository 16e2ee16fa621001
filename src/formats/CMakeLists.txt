moulage_module(formats
  PACKAGES "nlohmann_json CONFIG" PNG "libjpeg-turbo CONFIG" "WebP CONFIG" "libdeflate CONFIG"
    "zstd CONFIG" "draco CONFIG" "meshoptimizer CONFIG"
  PUBLIC moulage::scene nlohmann_json::nlohmann_json
  PRIVATE moulage::tangents PNG::PNG libjpeg-turbo::turbojpeg WebP::webpdecoder
    libdeflate::libdeflate_shared zstd::libzstd_shared draco::draco meshoptimizer::meshoptimizer)

# The JSON library takes longer to compile than the glTF code that uses it, so those files share it.
file(GLOB gltf_sources gltf/*.cpp)
list(FILTER gltf_sources EXCLUDE REGEX "/(compression|elements|uri)\\.cpp$")
set(gltf_writing ${gltf_sources})
list(FILTER gltf_writing INCLUDE REGEX "/(write[a-z_]*|save|merge|sweep|tangents)\\.cpp$")
set_source_files_properties(${gltf_sources} PROPERTIES UNITY_GROUP gltf_reading)
set_source_files_properties(${gltf_writing} PROPERTIES UNITY_GROUP gltf_writing)
set_source_files_properties(project/checks.cpp project/read.cpp project/write.cpp
  PROPERTIES UNITY_GROUP project)
set_target_properties(moulage_formats PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
