moulage_module(ops UNITY
  PUBLIC moulage::scene moulage::formats moulage::spatial moulage::cloth moulage::stroke
  PRIVATE moulage::bake moulage::remesh moulage::render moulage::sculpt moulage::paint
    moulage::unwrap)
