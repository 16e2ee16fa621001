moulage_module(tools PUBLIC moulage::ops PRIVATE moulage::paint)
