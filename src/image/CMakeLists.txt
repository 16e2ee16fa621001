moulage_module(image PUBLIC moulage::core)
