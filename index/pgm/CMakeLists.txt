ogive_layer(ogive_pgm
  boundary.c
  builder.c
  fences.c
  page_reader.c
  page_writer.c
)
