moulage_module(unwrap PACKAGES "Eigen3 CONFIG" PUBLIC moulage::mesh PRIVATE Eigen3::Eigen)
