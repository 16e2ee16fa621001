moulage_module(bake
  PACKAGES "embree 4 CONFIG"
  PUBLIC moulage::mesh moulage::image PRIVATE moulage::spatial moulage::tangents embree)
