#include "plugins/memory/reader.h"

#include <stdlib.h>

#include "plugins/kit/folder.h"
#include "plugins/memory/parts.h"

enum {
    LARGEST_FILE = 4 * 1024 * 1024
};

static ndfc_value *read_parts(const char *folder, const char *file, ndfc_error *error)
{
    ndfc_value *bytes = kit_folder_read(folder, file, LARGEST_FILE, SIZE_MAX, error);
    ndfc_value *parts =
        bytes ? parts_of_file(file, ndfc_as_bytes(bytes), ndfc_size(bytes), error) : NULL;
    ndfc_free(bytes);
    return parts;
}

static void work(void *context)
{
    reader *reader = context;
    reader->found = reader->file ? read_parts(reader->folder, reader->file, &reader->error)
                                 : kit_folder_list(reader->folder, &reader->error);
    uv_async_send(&reader->wake);
}

static ndfc_value *join(reader *reader)
{
    uv_thread_join(&reader->thread);
    reader->is_busy = false;
    return reader->found;
}

static void woken(uv_async_t *wake)
{
    reader *reader = wake->data;
    if (!reader->is_busy)
        return;
    ndfc_value *found = join(reader);
    ndfc_error error = reader->error;
    reader->done(reader->context, found, found ? NULL : error.text);
    ndfc_free(found);
}

void reader_open(reader *reader, uv_loop_t *loop, void *context)
{
    uv_async_init(loop, &reader->wake, woken);
    uv_unref((uv_handle_t *)&reader->wake);
    reader->wake.data = reader;
    reader->context = context;
}

void reader_stop(reader *reader)
{
    if (reader->is_busy)
        ndfc_free(join(reader));
}

void reader_read(reader *reader, const char *folder, const char *file, reader_done *done)
{
    reader->folder = folder;
    reader->file = file;
    reader->done = done;
    reader->is_busy = true;
    if (uv_thread_create(&reader->thread, work, reader) != 0)
        abort(); /* As when memory runs out. The host starts the plugin again. */
}
