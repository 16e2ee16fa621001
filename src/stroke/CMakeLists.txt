moulage_module(stroke PUBLIC moulage::spatial)
