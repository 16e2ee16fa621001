find_package(embree 4 CONFIG REQUIRED)

moulage_module(bake
  PUBLIC moulage::mesh moulage::image PRIVATE moulage::spatial moulage::tangents embree)
