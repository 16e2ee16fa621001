moulage_module(scene UNITY PUBLIC moulage::mesh moulage::image)
