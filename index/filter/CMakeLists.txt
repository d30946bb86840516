ogive_layer(ogive_filter
  filter_builder.c
  filter_page.c
  ribbon.c
)
