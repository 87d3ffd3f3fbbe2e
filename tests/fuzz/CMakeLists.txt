# A libFuzzer program for each parser. ctest gives each a short run from a fixed seed; for a long one:
#
#   mkdir corpus && build/tests/fuzz/fuzz-table -max_total_time=600 corpus tests/fuzz/seeds/table

# A second copy of the readers, which reports its coverage.
terrella_objects(fuzz-readers ${PROJECT_SOURCE_DIR}/src/io)
target_sources(fuzz-readers PRIVATE fuzz.c ${PROJECT_SOURCE_DIR}/cli/common/flags.c
               ${PROJECT_SOURCE_DIR}/cli/common/files.c ${PROJECT_SOURCE_DIR}/cli/commands/frame_files.c)
target_include_directories(fuzz-readers PUBLIC ${PROJECT_SOURCE_DIR}/cli)
target_compile_options(fuzz-readers PRIVATE -fsanitize=fuzzer-no-link)
target_compile_definitions(fuzz-readers PRIVATE
                           $<TARGET_PROPERTY:terrella-io-objects,COMPILE_DEFINITIONS>)
target_link_libraries(fuzz-readers PUBLIC terrella-io-objects)

function(terrella_fuzzer name runs)
  add_executable(fuzz-${name} ${name}_fuzz.c)
  terrella_options(fuzz-${name})
  target_compile_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz-${name} PRIVATE fuzz-readers terrella-core terrella-base)
  # Named one by one, the seeds are not a corpus that the run would add to.
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz-${name} COMMAND fuzz-${name} -seed=1 -runs=${runs} -max_len=4096 -timeout=60
           -verbosity=0 -seed_inputs=${seeds})
endfunction()

terrella_fuzzer(table 10000)
terrella_fuzzer(scene 1500)
terrella_fuzzer(sensor 3000)
terrella_fuzzer(gltf 5000)
terrella_fuzzer(mend 20000)
terrella_fuzzer(pmtiles 10000)
terrella_fuzzer(flags 20000)
