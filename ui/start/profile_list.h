#pragma once

#include "core/profiles/profile.h"

#include <QListWidget>

namespace Tusk {

/// The saved connections, below a line for a new one.
class ProfileList : public QListWidget
{
    Q_OBJECT

public:
    explicit ProfileList(QWidget *parent = nullptr);

    /// Emits no signal.
    void setProfiles(const QList<Profile> &profiles, const QString &currentId);
    /// Empty for the new one.
    QString currentId() const;
};

} // namespace Tusk
