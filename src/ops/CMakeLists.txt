moulage_module(ops
  PUBLIC moulage::scene moulage::formats moulage::spatial
  PRIVATE moulage::render moulage::stroke)
