"""MLIR's bytecode, read into the IR and written from it.

A file is a header and a row of sections: tables of strings, op names, attributes and types, properties and resources,
and the ops, which refer to all of those by number. `reader` and `writer` handle the file and its ops, `decoding` and
`encoding` the table of attributes and types, `properties` an op's own attributes, and `stream` the numbers and bytes.
"""
