moulage_module(cloth PUBLIC moulage::mesh)
