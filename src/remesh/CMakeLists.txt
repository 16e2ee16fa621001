moulage_module(remesh
  # OpenSubdiv's targets name TBB without finding it.
  PACKAGES "TBB CONFIG" "OpenSubdiv CONFIG" "meshoptimizer CONFIG"
  PUBLIC moulage::mesh
  PRIVATE moulage::spatial OpenSubdiv::osdCPU meshoptimizer::meshoptimizer)
