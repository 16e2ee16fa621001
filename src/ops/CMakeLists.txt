moulage_module(ops
  PUBLIC moulage::scene moulage::formats moulage::spatial moulage::cloth moulage::stroke
  PRIVATE moulage::remesh moulage::render moulage::sculpt moulage::paint)
