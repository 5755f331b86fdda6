#include <ndfc/media.h>

#include <string.h>

#include <ndfc/memory.h>

#include "proto/prefix.h"

/* A question mark stands for any byte. The first row that fits counts. */
static const struct {
    const char *start;
    ndfc_media media;
} formats[] = {
    {"\x89PNG\r\n\x1a\n", {"image/png", ".png", true}},
    {"\xff\xd8\xff", {"image/jpeg", ".jpg", true}},
    {"GIF87a", {"image/gif", ".gif", true}},
    {"GIF89a", {"image/gif", ".gif", true}},
    {"RIFF????WEBP", {"image/webp", ".webp", true}},
    {"RIFF????WAVE", {"audio/wav", ".wav"}},
    {"OggS", {"audio/ogg", ".ogg"}},
    {"fLaC", {"audio/flac", ".flac"}},
    {"#!AMR", {"audio/amr", ".amr"}},
    {"#!SILK", {"audio/silk", ".silk"}},
    {"\x02#!SILK", {"audio/silk", ".silk"}},
    {"ID3", {"audio/mpeg", ".mp3"}},
    {"\xff\xfb", {"audio/mpeg", ".mp3"}},
    {"\xff\xf3", {"audio/mpeg", ".mp3"}},
    {"\xff\xe3", {"audio/mpeg", ".mp3"}},
    {"????ftypM4A", {"audio/mp4", ".m4a"}},
    {"????ftypiso", {"video/mp4", ".mp4"}},
    {"????ftypmp4", {"video/mp4", ".mp4"}},
    {"\x1a\x45\xdf\xa3", {"video/webm", ".webm"}},
};

static bool starts_with(const char *data, size_t size, const char *start)
{
    if (size < strlen(start))
        return false;
    for (size_t i = 0; start[i]; i++)
        if (start[i] != '?' && start[i] != data[i])
            return false;
    return true;
}

ndfc_media ndfc_media_of(const void *data, size_t size)
{
    for (size_t i = 0; i < NDFC_COUNT(formats); i++)
        if (starts_with(data, size, formats[i].start))
            return formats[i].media;
    return (ndfc_media){"application/octet-stream", ""};
}

const char *ndfc_media_kind(ndfc_media media)
{
    if (media.is_picture)
        return "image";
    return has_prefix(media.type, "audio/") ? "audio" : "file";
}
