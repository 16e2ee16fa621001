moulage_module(paint PUBLIC moulage::image moulage::stroke)
