moulage_module(sculpt PUBLIC moulage::stroke moulage::image)
