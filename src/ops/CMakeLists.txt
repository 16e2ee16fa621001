moulage_module(ops
  PUBLIC moulage::scene moulage::formats moulage::spatial
  PRIVATE moulage::stroke)
