#include <criterion/criterion.h>

#include <ndfc/media.h>

#define TYPE_OF(bytes) ndfc_media_of(bytes, sizeof(bytes) - 1).type

Test(media, a_format_is_known_by_its_start)
{
    cr_expect_str_eq(TYPE_OF("\x89PNG\r\n\x1a\n"), "image/png");
    cr_expect_str_eq(TYPE_OF("RIFF\0\0\0\0WEBPVP8 "), "image/webp");
    cr_expect_str_eq(TYPE_OF("RIFF\0\0\0\0WAVEfmt "), "audio/wav");
    cr_expect_str_eq(TYPE_OF("\0\0\0\030ftypM4A "), "audio/mp4");
    cr_expect(ndfc_media_of("GIF89a", 6).is_picture);
    cr_expect_not(ndfc_media_of("OggS", 4).is_picture);
}

Test(media, markup_and_a_cut_start_are_no_media)
{
    cr_expect_str_eq(TYPE_OF("<svg onload=''/>"), "application/octet-stream");
    cr_expect_str_eq(TYPE_OF("\x89PNG\r\n\x1a"), "application/octet-stream");
    cr_expect_str_eq(ndfc_media_of(NULL, 0).ending, "");
}
