#pragma once

#include "core/profiles/saved_profiles.h"

#include <QListWidget>

namespace Tusk {

/// The saved connections, below a line for a new one.
class ProfileList : public QListWidget
{
    Q_OBJECT

public:
    explicit ProfileList(QWidget *parent = nullptr);

    /// Keeps the selection, and emits no signal.
    void setProfiles(const QList<ListedProfile> &profiles);
    /// Emits no signal. Selects the new one if there is no such id.
    void setCurrentId(const QString &id);
    /// As it was when listed. Empty for the new one.
    Profile current() const;

private:
    QList<ListedProfile> m_profiles;
};

} // namespace Tusk
