find_package(TBB CONFIG REQUIRED)  # OpenSubdiv's targets name it without finding it.
find_package(OpenSubdiv CONFIG REQUIRED)

moulage_module(remesh PUBLIC moulage::mesh PRIVATE moulage::spatial OpenSubdiv::osdCPU)
