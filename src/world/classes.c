/* The classes that label pixels and points. */
#include "world/world.h"

static const char *const fixed_names[TRL_CLASS_FIRST_NAMED] = {
    "sky", "soil", "grass", "rock", "snow", "water", "prop", "road", "building"};

static uint32_t class_count(const prop_set *props) {
    return TRL_CLASS_FIRST_NAMED + (uint32_t)props->class_names.count;
}

static const char *class_name(const prop_set *props, uint32_t number) {
    if (number < TRL_CLASS_FIRST_NAMED)
        return fixed_names[number];
    return number < class_count(props) ? props->class_names.items[number - TRL_CLASS_FIRST_NAMED]
                                       : NULL;
}

static trl_status find_or_add(prop_set *props, const char *name, uint32_t *number,
                              trl_error *error) {
    for (*number = 0; *number < class_count(props); ++*number)
        if (class_name(props, *number) && strcmp(class_name(props, *number), name) == 0)
            return TRL_OK;
    if (*number == TRL_MAX_CLASSES)
        return FAIL(error, TRL_ERROR_LIMIT, "a world takes at most %d classes of its own",
                    TRL_MAX_CLASSES - TRL_CLASS_FIRST_NAMED);
    char *copy = host_string(props->pools.host, name);
    if (copy && ARRAY_PUSH(props->pools.host, &props->class_names, copy))
        return TRL_OK;
    host_free(props->pools.host, copy);
    return FAIL_MEMORY(error);
}

trl_status trl_world_set_class(trl_world *world, trl_layer number, const char *name,
                               trl_error *error) {
    layer *l;
    TRY(find_layer(&world->props, number, &l, error));
    name = name ? name : fixed_names[TRL_CLASS_PROP];
    if (!*name || strcmp(name, fixed_names[TRL_CLASS_SKY]) == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT, "a layer's class cannot be \"%s\"", name);
    if (strlen(name) > TRL_MAX_CLASS_NAME)
        return FAIL(error, TRL_ERROR_LIMIT, "a class's name has at most %d bytes",
                    TRL_MAX_CLASS_NAME);
    prop_set *props = props_lock(world);
    uint32_t found;
    trl_status status = find_or_add(props, name, &found, error);
    if (status == TRL_OK)
        l->class_number = found;
    return props_unlock(props, status);
}

uint32_t trl_world_class_of(const trl_world *world, trl_layer number) {
    prop_set *props = (prop_set *)&world->props;
    rw_lock_begin_read(&props->lock);
    const layer *l = layer_numbered(props, number);
    uint32_t found = l ? l->class_number : TRL_CLASS_SKY;
    rw_lock_end_read(&props->lock);
    return found;
}

uint32_t trl_world_class_count(const trl_world *world) {
    prop_set *props = (prop_set *)&world->props;
    rw_lock_begin_read(&props->lock);
    uint32_t count = class_count(props);
    rw_lock_end_read(&props->lock);
    return count;
}

const char *trl_world_class_name(const trl_world *world, uint32_t number) {
    prop_set *props = (prop_set *)&world->props;
    rw_lock_begin_read(&props->lock);
    const char *name = class_name(props, number);
    rw_lock_end_read(&props->lock);
    return name;
}
