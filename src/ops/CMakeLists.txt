moulage_module(ops
  PUBLIC moulage::scene moulage::formats moulage::spatial moulage::cloth
  PRIVATE moulage::remesh moulage::render moulage::sculpt moulage::stroke moulage::paint)
