#pragma once

#include "core/catalog/publication.h"
#include "core/catalog/table.h"
#include "core/change/change_plan.h"

namespace Tusk {

/// The statements that make `wanted`, touching only what differs from `before`. Row filters must have been checked.
ChangePlan publicationPlan(const std::optional<Publication> &before, const Publication &wanted, int serverVersion);
QString replicaIdentitySql(const CatalogTable &table, const IdentityChoice &choice);

} // namespace Tusk
