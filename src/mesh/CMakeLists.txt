moulage_module(mesh PUBLIC moulage::core)
