/* A circular list whose links live inside its members. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct list {
    struct list *previous, *next;
} list;

#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

static inline void list_clear(list *head) {
    head->previous = head->next = head;
}
static inline bool list_empty(const list *head) {
    return head->next == head;
}

/* Does nothing to a link that is zeroed or in no list. */
static inline void list_remove(list *link) {
    if (!link->next)
        return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link->previous = link->next = NULL;
}

/* Takes `link` out of any list it is in, and puts it last in this one. */
static inline void list_move_last(list *head, list *link) {
    list_remove(link);
    link->previous = head->previous;
    link->next = head;
    head->previous->next = link;
    head->previous = link;
}

#endif
