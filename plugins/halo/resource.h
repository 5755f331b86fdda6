/* Halo's resources to the host's messages, and back. Pure.
 *
 * An item is a Comment or a Reply. A thread is a Comment with its replies, and its stream is
 * `halo:` and the Comment's name. */
#ifndef PLUGINS_HALO_RESOURCE_H
#define PLUGINS_HALO_RESOURCE_H

#include <ndfc/value.h>

const char *resource_name(const ndfc_value *resource);
const char *resource_thread(const ndfc_value *item); /* the name of its Comment */
double resource_created(const ndfc_value *item);     /* in Unix seconds; 0 if unreadable */
bool resource_is_live(const ndfc_value *item);       /* approved, and not being deleted */

/* With `is_news` it counts as written when it was approved, so that a late approval is answered. */
ndfc_value *resource_to_message(const ndfc_value *item, bool is_news);

/* The name of the Reply that an item quotes, or "" if there is none or the item is the bot's. */
const char *resource_quoted_name(const ndfc_value *item);

/* Gives the item's `message` its `quoted`, if that Reply, which may be NULL, may be shown. */
void resource_add_quote(ndfc_value *message, const ndfc_value *item, const ndfc_value *quoted);

ndfc_value *resource_author(const ndfc_value *article); /* as a `sender_id`, or NULL */

/* The path of the article that a Comment is on, or NULL if that is no post or single page. */
char *resource_article_path(const ndfc_value *comment);

/* The `page` of a post. `article` is NULL if the public cannot read it. */
ndfc_value *resource_to_page(const ndfc_value *comment, const ndfc_value *article,
                             const ndfc_value *config);

/* The name of the Reply for the params of `deliver`: the same on every try. */
char *resource_reply_name(const ndfc_value *delivery);

/* That Reply, in the thread of `comment`. `quoted` is a Reply, or NULL. */
ndfc_value *resource_to_reply(const ndfc_value *delivery, const ndfc_value *comment,
                              const ndfc_value *quoted, const ndfc_value *config);

#endif
