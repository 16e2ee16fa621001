moulage_module(cloth PUBLIC moulage::mesh PRIVATE moulage::spatial)
