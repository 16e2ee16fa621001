# moulage_find_needs(NAME NEED...)
#
# Looks for what module NAME needs, when it is built and again when it is found. A need is another
# module's target, or find_package's arguments as one string. Sets the global property
# moulage_NAME_lacks to the packages that are absent.
function(moulage_find_needs name)
  set(lacks "")
  foreach(need IN LISTS ARGN)
    if(need MATCHES "^moulage::(.+)")
      get_property(inherited GLOBAL PROPERTY moulage_${CMAKE_MATCH_1}_lacks)
      list(APPEND lacks ${inherited})
    else()
      separate_arguments(need)
      list(POP_FRONT need package)
      find_package(${package} ${need} QUIET)
      if(NOT ${package}_FOUND)
        list(APPEND lacks ${package})
      endif()
    endif()
  endforeach()
  list(REMOVE_DUPLICATES lacks)
  set_property(GLOBAL PROPERTY moulage_${name}_lacks "${lacks}")
endfunction()
