#pragma once

#include <QMap>
#include <QStringList>

// The user's earlier and saved filters, in the settings.
namespace Tusk::FilterStore {

/// The latest first.
QStringList history();
void remember(const QString &filter);
void forgetHistory();

/// By name.
QMap<QString, QString> saved();
/// A blank filter removes the name.
void save(const QString &name, const QString &filter);

} // namespace Tusk::FilterStore
