ogive_layer(ogive_filter
  filter_builder.c
  filter_page.c
  model_builder.c
  piece.c
  ribbon.c
  segment.c
)
