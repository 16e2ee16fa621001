find_package(Eigen3 CONFIG REQUIRED)

moulage_module(unwrap PUBLIC moulage::mesh PRIVATE Eigen3::Eigen)
