# Writes the man page from the command's own help, so that the two cannot differ.
#
#   cmake -DTERRELLA=PROGRAM -DVERSION=X.Y.Z -DOUTPUT=FILE -P man_page.cmake
cmake_minimum_required(VERSION 3.22)

function(read_help)
  execute_process(COMMAND ${TERRELLA} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  set(help "${help}" PARENT_SCOPE)
endfunction()

read_help()
string(REGEX MATCHALL "\n  [a-z]+ " names "${help}")
list(TRANSFORM names STRIP)

foreach(name ${names})
  read_help(${name})
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(REPLACE "'" "\\(aq" help "${help}")
  string(REPLACE "\n." "\n\\&." help "${help}")
  string(REGEX REPLACE "^Usage: ([^\n]*)\n" ".SS \"\\1\"\n" help "${help}")
  string(REGEX REPLACE "\n  (\\\\-[^ \n]+) ([^ \n]*) +" "\n.TP\n\\\\fB\\1\\\\fR \\\\fI\\2\\\\fR\n" help "${help}")
  string(REPLACE " \\fI\\fR" "" help "${help}")
  string(REGEX REPLACE "\n  ([^\n]*)" "\n.IP\n.EX\n\\1\n.EE" help "${help}")
  string(REPLACE "\n\n.TP" "\n.TP" help "${help}")
  string(REGEX REPLACE "\n\n+" "\n.PP\n" help "${help}")
  string(APPEND commands "${help}")
endforeach()

string(STRIP "${commands}" commands)
string(TIMESTAMP date "%Y-%m-%d" UTC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/terrella.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
