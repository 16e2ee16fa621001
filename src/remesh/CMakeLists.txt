find_package(TBB CONFIG REQUIRED)  # OpenSubdiv's targets name it without finding it.
find_package(OpenSubdiv CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED GLOBAL)

moulage_module(remesh PUBLIC moulage::mesh
  PRIVATE moulage::spatial OpenSubdiv::osdCPU meshoptimizer::meshoptimizer)
