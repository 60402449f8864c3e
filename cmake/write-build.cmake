# cmake -DOUTPUT=FILE.c -DINPUTS=LIST -P write-build.cmake: defines syscost_build from their hashes.
foreach(input ${INPUTS})
  file(SHA256 ${input} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash ${hashes})
file(WRITE ${OUTPUT} "const char syscost_build[] = \"syscost-build:${hash}\";\n")
