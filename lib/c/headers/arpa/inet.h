#include <endian.h>

#define htons htobe16
#define ntohs be16toh
#define htonl htobe32
#define ntohl be32toh
