moulage_module(paint PUBLIC moulage::mesh moulage::image)
