/* Variable-length fields: LEB128 numbers, and byte strings behind their length. */
#ifndef OG_ENGINE_CODEC_H
#define OG_ENGINE_CODEC_H

#include "pager/buffer.h"

#define OG_MAX_VARINT_BYTES 10

/* Returns the end of what it wrote. */
static inline uint8_t *og_varint_store(uint8_t *to, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

/* Failure is sticky in both directions, so that a layout reads as a plain list of its fields. */
typedef struct og_encoder {
    og_buffer bytes;
    og_status status;
} og_encoder;

static inline void og_encode_raw(og_encoder *encoder, og_slice bytes) {
    if (encoder->status == OG_OK)
        encoder->status = og_buffer_append(&encoder->bytes, bytes);
}

static inline void og_encode_number(og_encoder *encoder, uint64_t value) {
    uint8_t bytes[OG_MAX_VARINT_BYTES];
    og_encode_raw(encoder, og_slice_of(bytes, (size_t)(og_varint_store(bytes, value) - bytes)));
}

static inline void og_encode_string(og_encoder *encoder, og_slice bytes) {
    og_encode_number(encoder, bytes.size);
    og_encode_raw(encoder, bytes);
}

typedef struct og_decoder {
    const uint8_t *at;
    size_t left;
    bool failed;
} og_decoder;

static inline og_decoder og_decoder_of(og_slice bytes) {
    return (og_decoder){.at = bytes.data, .left = bytes.size};
}

/* A number above `limit` is a failure, which gives 0. */
static inline uint64_t og_decode_number(og_decoder *decoder, uint64_t limit) {
    uint64_t value = 0;
    for (unsigned shift = 0; decoder->left > 0 && shift < 64; shift += 7) {
        const uint8_t byte = *decoder->at++;
        decoder->left--;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            if (value > limit)
                break;
            return value;
        }
    }
    decoder->failed = true;
    return 0;
}

static inline og_slice og_decode_raw(og_decoder *decoder, size_t size) {
    if (size > decoder->left) {
        decoder->failed = true;
        size = 0;
    }
    const og_slice bytes = {decoder->at, size};
    decoder->at += size;
    decoder->left -= size;
    return bytes;
}

static inline og_slice og_decode_string(og_decoder *decoder, size_t limit) {
    return og_decode_raw(decoder, og_decode_number(decoder, limit));
}

#endif
