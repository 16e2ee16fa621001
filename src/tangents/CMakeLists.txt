moulage_module(tangents PUBLIC moulage::core moulage::mesh)
