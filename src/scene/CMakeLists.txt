moulage_module(scene PUBLIC moulage::mesh moulage::image)
