#include "store/log_writes.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

/* From SQLite's file format. The log is a row of frames, each a header and a page. The header of a
 * commit's last frame holds the size of the database, and the others hold zero there. */
enum {
    FRAME_HEADER_SIZE = 24,
    DATABASE_SIZE_OFFSET = 4,
    ENOUGH_BYTES = 60 * 1024, /* With one more page it is below 128 KiB, SQLite's longest write. */
};

struct log_writes {
    sqlite3_io_methods methods; /* first, so that write_frames finds the rest */
    const sqlite3_io_methods *system;
    sqlite3_file *file;
    ndfc_buffer held;
    sqlite3_int64 held_offset;
    bool awaits_page; /* the last write was a frame's header */
    bool is_last_frame;
};

static int write_held(log_writes *self)
{
    int size = (int)self->held.size;
    self->held.size = 0;
    return size ? self->system->xWrite(self->file, self->held.data, size, self->held_offset)
                : SQLITE_OK;
}

/* Collects consecutive frames into one write. After the commit's last frame, the file gets its own
 * methods back. */
static int write_frames(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    log_writes *self = (log_writes *)file->pMethods;
    bool is_header = size == FRAME_HEADER_SIZE;
    bool is_in_frame = is_header || self->awaits_page;
    self->awaits_page = is_header;
    if (offset != self->held_offset + (sqlite3_int64)self->held.size) {
        int status = write_held(self);
        if (status != SQLITE_OK)
            return status;
    }
    if (!self->held.size)
        self->held_offset = offset;
    ndfc_buffer_add(&self->held, data, (size_t)size);
    if (is_header)
        self->is_last_frame = memcmp((const char *)data + DATABASE_SIZE_OFFSET, "\0\0\0\0", 4) != 0;
    else if (self->is_last_frame)
        file->pMethods = self->system;
    bool is_due = !is_in_frame || file->pMethods == self->system || self->held.size >= ENOUGH_BYTES;
    return is_due ? write_held(self) : SQLITE_OK;
}

log_writes *log_writes_gather(sqlite3 *database)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_JOURNAL_POINTER, &file);
    log_writes *self = ndfc_alloc(sizeof *self);
    *self = (log_writes){*file->pMethods, file->pMethods, file};
    self->methods.xWrite = write_frames;
    file->pMethods = &self->methods;
    return self;
}

void log_writes_end(log_writes *self)
{
    if (!self)
        return;
    self->file->pMethods = self->system;
    free(self->held.data);
    free(self);
}
