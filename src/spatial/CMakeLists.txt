moulage_module(spatial PUBLIC moulage::mesh)
