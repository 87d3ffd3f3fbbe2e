/* Prevailing winds carry moist air in from the sea. It dries with distance, and drops its rain
 * where it must climb, which leaves a shadow behind each range. */
#include "rivers/rivers.h"

#define SWEEPS 24
#define DRYING_DISTANCE 2.4e6 /* metres, as are the next two */
#define DRIEST_HEIGHT 5200.0  /* over which no moisture passes */
#define RECOVERY_DISTANCE 2.5e6
#define INLAND_HUMIDITY 0.3 /* to which lowland air recovers */
#define CREST_SHARE 0.7     /* of the hills' height, that the air must cross */
#define USUAL_HUMIDITY 0.6  /* which adds nothing */
#define RAIN_PER_LOSS 1.5
#define WESTERLIES 0.35, 0.6 /* sines of the latitudes between which they take over */

typedef struct land_air {
    uint32_t node;
    float capacity;
    float shares[MOST_NEIGHBOURS]; /* of the air that comes from each */
} land_air;

/* Trade winds blow toward the equator, and westerlies away from it. */
static vector upwind_at(const node_mesh *mesh, vector site) {
    if (mesh->radius == 0)
        return (vector){-1, 0, 0};
    vector up = scaled(site, 1 / mesh->radius);
    vector east = {-up.y, up.x, 0};
    vector poleward = scaled(cross(up, east), clamp(up.z * 8, -1, 1));
    return scaled(add_scaled(east, poleward, 0.4), 1 - 2 * smoothstep(WESTERLIES, fabs(up.z)));
}

static land_air air_over(const river_net *net, const vector *sites, uint32_t node) {
    const double mixing = 0.04; /* from every side */
    const river_node *own = &net->nodes[node];
    double top = own->level - net->sea_level + CREST_SHARE * own->hills;
    land_air air = {.node = node, .capacity = (float)clamp(1 - top / DRIEST_HEIGHT, 0, 1)};
    vector upwind = scaled(upwind_at(&net->mesh, sites[node]), 1 / net->mesh.spacing);
    const uint32_t *others = net->mesh.neighbours[node];
    float sum = 0;
    for (int k = 0; k < MOST_NEIGHBOURS && others[k] != NO_MESH_NODE; k++) {
        double toward = dot(subtract(sites[others[k]], sites[node]), upwind);
        air.shares[k] = (float)(mixing + greater(toward, 0));
        sum += air.shares[k];
    }
    for (int k = 0; k < MOST_NEIGHBOURS; k++)
        air.shares[k] /= sum;
    return air;
}

static double arriving(const node_mesh *mesh, const land_air *air, const float *humidity) {
    const uint32_t *others = mesh->neighbours[air->node];
    double sum = 0;
    for (int k = 0; k < MOST_NEIGHBOURS && others[k] != NO_MESH_NODE; k++)
        sum += air->shares[k] * humidity[others[k]];
    return sum;
}

static void blow(river_net *net, const land_air *land, size_t count, float *humidity,
                 double strength) {
    double drying = lesser(net->mesh.spacing / DRYING_DISTANCE, 1);
    double recovery = lesser(net->mesh.spacing / RECOVERY_DISTANCE, 1);
    for (size_t sweep = 0; sweep < SWEEPS; sweep++)
        for (size_t k = 0; k < count; k++) {
            const land_air *air = &land[sweep % 2 ? count - 1 - k : k];
            double moist = arriving(&net->mesh, air, humidity);
            moist = mix(moist, INLAND_HUMIDITY, moist > INLAND_HUMIDITY ? drying : recovery);
            humidity[air->node] = (float)lesser(moist, air->capacity);
        }
    for (uint32_t node = 0; node < net->mesh.node_count; node++)
        net->nodes[node].moisture += (float)(strength * (humidity[node] - USUAL_HUMIDITY));
    for (const land_air *air = land; air < land + count; air++) {
        double lost = arriving(&net->mesh, air, humidity) - humidity[air->node];
        net->nodes[air->node].moisture += (float)(strength * RAIN_PER_LOSS * lost);
    }
}

trl_status rivers_add_rain(const trl_host *host, river_net *net, const vector *sites,
                           double strength, trl_error *error) {
    size_t count = 0;
    for (uint32_t node = 0; node < net->mesh.node_count; node++)
        count += net->nodes[node].level >= net->sea_level;
    land_air *land = NEW_RAW(host, land_air, count + 1);
    float *humidity = NEW_RAW(host, float, net->mesh.node_count);
    bool has_memory = land && humidity;
    count = 0;
    for (uint32_t node = 0; has_memory && node < net->mesh.node_count; node++) {
        bool is_land = net->nodes[node].level >= net->sea_level;
        humidity[node] = is_land ? (float)USUAL_HUMIDITY : 1;
        if (is_land)
            land[count++] = air_over(net, sites, node);
    }
    if (has_memory)
        blow(net, land, count, humidity, strength);
    host_free(host, land);
    host_free(host, humidity);
    return has_memory ? TRL_OK : FAIL_MEMORY(error);
}
