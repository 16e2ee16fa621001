find_package(nlohmann_json CONFIG REQUIRED GLOBAL)
find_package(PNG REQUIRED)
find_package(libjpeg-turbo CONFIG REQUIRED)
find_package(WebP CONFIG REQUIRED)
find_package(libdeflate CONFIG REQUIRED)
find_package(draco CONFIG REQUIRED GLOBAL)
find_package(meshoptimizer CONFIG REQUIRED GLOBAL)

moulage_module(formats
  PUBLIC moulage::scene nlohmann_json::nlohmann_json
  PRIVATE moulage::tangents PNG::PNG libjpeg-turbo::turbojpeg WebP::webpdecoder
    libdeflate::libdeflate_shared draco::draco meshoptimizer::meshoptimizer)
